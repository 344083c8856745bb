"""Every published figure is measured here."""
