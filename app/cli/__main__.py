import sys

from optiscope.app.cli import main

sys.exit(main())
