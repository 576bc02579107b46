from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("gallery", "0005_hand_over_switches")]

    operations = [
        migrations.RenameModel(old_name="Round", new_name="CountedRound"),
        migrations.RenameIndex(
            model_name="countedround",
            new_name="gallery_cou_listing_a8cbbe_idx",
            old_name="gallery_rou_listing_92f932_idx",
        ),
    ]
