#!/usr/bin/env python
import sys

from studio.cli import main

sys.exit(main(["manage", *sys.argv[1:]]))
