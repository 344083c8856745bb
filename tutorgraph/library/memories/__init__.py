"""What the tutor remembers of a learner, and the coach that brings it up in time."""
