import sys

from moodcourse.cli.main import main

sys.exit(main())
