"""Settings, the user's own folder, and the agent that they name."""
