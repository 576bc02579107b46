"""The audit log, and alerts for admins."""

import logging

from harness.messages import Message
from studio.accounts.models import User
from studio.audit.models import Alert, AuditEntry
from studio.database.storable import storable

logger = logging.getLogger(__name__)


def record(*, by: User | None, action: Message, link: str = "") -> None:
    """Add a line to the audit log. `link` is the path of what it is about; `by=None` is the studio itself."""
    AuditEntry.objects.create(by=by, action=storable(action.model_dump()), link=link)


def alert_admins(*, message: Message, link: str = "") -> None:
    """Show a banner on every admin page until an admin dismisses it."""
    logger.warning("%s", message)
    Alert.objects.create(message=storable(message.model_dump()), link=link)
    record(by=None, action=message, link=link)
