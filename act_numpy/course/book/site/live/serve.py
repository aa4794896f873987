"""Serve this book on your own machine: python serve.py [PORT]"""

import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# Python asks Windows for a file's type, and some machines there call a script plain text.
SimpleHTTPRequestHandler.extensions_map.update({".js": "text/javascript", ".css": "text/css"})

port = int(sys.argv[1]) if len(sys.argv) > 1 else 8000
handler = partial(SimpleHTTPRequestHandler, directory=Path(__file__).parent)
with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
    print(f"Open http://localhost:{server.server_port}. Ctrl-C stops the server.", flush=True)
    server.serve_forever()
