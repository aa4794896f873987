"""The runs behind docs/results.md and the pretrained weights.

python -m experiments.run NAME...    train what has no record yet
python -m experiments.report         write docs/results.md from the records
python -m experiments.ship TASK      copy the median course run into the package
"""
