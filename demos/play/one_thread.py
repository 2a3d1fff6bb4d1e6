"""Import this before numpy, to keep its matrix products on one thread.

The matrices here are small. On a busy computer, threads that wait for each other can make training ten times slower.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
