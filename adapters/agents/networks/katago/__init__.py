"""KataGo's networks: the file format, the graph, and the inputs and outputs."""
