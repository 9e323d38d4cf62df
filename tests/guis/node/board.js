// Draws a position and a heat map with Sabaki's own board. The page sets `window.shown`.
import {h, render} from 'preact'
import {Goban} from '@sabaki/shudan'
import '@sabaki/shudan/css/goban.css'

render(h(Goban, {vertexSize: 36, showCoordinates: true, ...window.shown}), document.body)
