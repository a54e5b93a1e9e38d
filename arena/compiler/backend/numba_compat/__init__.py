"""Every use of private or undocumented Numba and llvmlite API, behind a version check.

To support another Numba minor version, run the tests against it with an empty cache, then update
`TESTED_NUMBA_VERSION` and the requirement in pyproject.toml.
"""

import numba

from ....errors import InputError
from ....utils.extras import format_install_command

TESTED_NUMBA_VERSION = "0.68"

if numba.__version__.split(".")[:2] != TESTED_NUMBA_VERSION.split("."):
    raise InputError(
        f"Numba {numba.__version__} is installed, but Arena's compiler uses private API and is tested only "
        f"with Numba {TESTED_NUMBA_VERSION}; set NUMBA_DISABLE_JIT=1 to run without compilation, or run:\n"
        f"  {format_install_command(f'numba=={TESTED_NUMBA_VERSION}.*')}"
    )
