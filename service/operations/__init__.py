"""Running an installation: its sites, backups and the demo."""
