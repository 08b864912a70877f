"""The worker for an adapter: `python assay_bridge ADAPTER OPERATIONS`.

OPERATIONS is a JSON object with those of each family. The channel is on descriptor 3.
"""

import os
import sys

if __name__ == "__main__":
    # Python put this folder first, where its modules would shadow those of a framework.
    sys.path[0] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    from assay_bridge.worker import main

    sys.exit(main(sys.argv[1:]))
