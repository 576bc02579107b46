"""The real settings, on a data directory of the test run's own and blind to the developer's environment."""

import atexit
import os
import shutil
import tempfile

for name in [*os.environ]:
    if name.startswith(("NINEGATE_", "OPENAI_", "DATABASE_URL", "REDIS_URL")) and name != "NINEGATE_BROWSER":
        del os.environ[name]
os.environ["PYTHON_DOTENV_DISABLED"] = "1"
os.environ["NINEGATE_DATA_DIR"] = tempfile.mkdtemp(prefix="ninegate-test-")
# Browser slots of its own, so that parallel test processes do not keep taking each other's warm browsers.
os.environ["XDG_STATE_HOME"] = os.environ["NINEGATE_DATA_DIR"]
atexit.register(shutil.rmtree, os.environ["NINEGATE_DATA_DIR"], ignore_errors=True)

from studio.settings import *  # noqa: E402, F403

# A file, so that threads and the servers that tests start see the same rows.
DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
# Otherwise each new test client would first list every static file.
WHITENOISE_AUTOREFRESH = True
