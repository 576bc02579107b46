from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.utils import timezone


def mark_those_that_are_off(apps: Any, schema_editor: Any) -> None:
    apps.get_model("accounts", "User").objects.filter(is_active=False).update(switched_off_at=timezone.now())


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='user',
            name='link_made_at',
            field=models.DateTimeField(help_text='Only the password link made then works.', null=True),
        ),
        migrations.AddField(
            model_name='user',
            name='link_made_by',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='linked_people', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='user',
            name='switched_off_at',
            field=models.DateTimeField(help_text='No session, link or key from before it works.', null=True),
        ),
        migrations.RunPython(mark_those_that_are_off, migrations.RunPython.noop),
    ]
