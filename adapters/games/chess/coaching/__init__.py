"""What the chess coach finds in a move and its lines, and how it confirms that."""
