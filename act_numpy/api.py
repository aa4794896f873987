"""Where each public name comes from. Import them from `act_numpy` itself."""

from act_numpy.checked import (
    expected_loss_backward,
    expected_loss_forward,
    geometric_halting_backward,
    geometric_halting_forward,
    geometric_kl_backward,
    geometric_kl_forward,
    gru_cell_backward,
    gru_cell_forward,
    halting_distribution_backward,
    halting_distribution_forward,
    halting_unit_backward,
    halting_unit_forward,
    linear_backward,
    linear_forward,
    lstm_cell_backward,
    lstm_cell_forward,
    mean_field_backward,
    mean_field_forward,
    ponder_cost_backward,
    ponder_cost_forward,
    rnn_cell_backward,
    rnn_cell_forward,
    sigmoid_cross_entropy_backward,
    sigmoid_cross_entropy_forward,
    softmax_cross_entropy_backward,
    softmax_cross_entropy_forward,
)
from act_numpy.gradcheck.check import check_gradients
from act_numpy.network.act import ACT
from act_numpy.network.cells import Cell
from act_numpy.network.network import Network
from act_numpy.network.pondernet import PonderNet
from act_numpy.network.repeat import Repeat
from act_numpy.tasks import Addition, Logic, Parity, Sort
from act_numpy.tasks.batch import Batch, Task
from act_numpy.training.objective import DivergenceError
from act_numpy.training.presets import preset
from act_numpy.training.run import Run, evaluate
from act_numpy.training.settings import Settings
from act_numpy.training.storage import load_run
from act_numpy.training.sweep import sweep
from act_numpy.training.trainer import train
from act_numpy.validation import InputError
