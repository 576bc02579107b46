"""`python -m tests.upgrade.interrupt` begins to migrate three times, and is stopped in each phase of moving content."""

import os
from unittest import mock

import django
import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command


def migrate_until_the_twelfth(owner, name):
    usual = getattr(owner, name)

    def do_then_stop(*arguments):
        done = usual(*arguments)
        if patched.call_count == 12:
            raise KeyboardInterrupt
        return done

    with mock.patch.object(owner, name, side_effect=do_then_stop) as patched, pytest.raises(KeyboardInterrupt):
        call_command("migrate", verbosity=0, skip_checks=True)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "studio.settings"
    django.setup()
    from studio.games import blobs

    migrate_until_the_twelfth(blobs, "store_texts")
    migrate_until_the_twelfth(default_storage, "save")
    migrate_until_the_twelfth(default_storage, "delete")
