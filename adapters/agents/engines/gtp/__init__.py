"""Engines that speak GTP, which is the protocol of the Go board."""
