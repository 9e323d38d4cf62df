"""The explanation methods. They know no game, protocol, engine or file."""
