from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('gallery', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='submission',
            name='decided_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name='submission',
            name='status',
            field=models.CharField(choices=[('reviewing', 'Being reviewed'), ('waiting', 'Waiting'), ('approved', 'Published'), ('replaced', 'Replaced'), ('rejected', 'Rejected'), ('taken_down', 'Taken down'), ('withdrawn', 'Withdrawn')], db_index=True, default='reviewing', max_length=12),
        ),
    ]
