from adapters.games.chess.look import ChessLook


class ClobberLook(ChessLook):
    def caption(self, position, moves, ply):
        return f"{ply + 1}. {' vs '.join(moves)}"

    def line(self, position, moves, start=0):
        return " ".join(moves[start:])

    def definitions(self):
        return ""

    def man(self, spot, content):
        return f'<circle cx="{spot[0]}" cy="{spot[1]}" r="14" stroke="#000" fill="{self.glyph(content)[1]}"/>'


LOOK = ClobberLook()
