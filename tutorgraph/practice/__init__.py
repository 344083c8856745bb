"""The study loop on stored records: cards, attempts, exam plans, import and export."""
