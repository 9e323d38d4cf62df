"""Xiangqi, or Chinese chess. Red is the side that records call `white`."""
