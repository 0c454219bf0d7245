"""Every system of the papers at CPU scale, scored on the validation set.

It takes the options of `python -m scripts.paper train`, and needs --out.
"""

import sys

from .paper.__main__ import main
from .paper.runs import CONFIGS

if __name__ == "__main__":
    main(["train", "--scale", str(CONFIGS / "cpu-scale.yml"), "--public", "--last", *sys.argv[1:]])
