import sys

from organism.doors.cli.main import main

sys.exit(main())
