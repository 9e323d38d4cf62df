// Drives an engine with Sabaki's own client. Reads one JSON request on each line, and answers each with one.
const readline = require('readline')
const {ControllerStateTracker, Command} = require('@sabaki/gtp')

const [program, ...args] = process.argv.slice(2)
const tracker = ControllerStateTracker.fromController(program, args)
const controller = tracker.controller
let stream = []

const actions = {
  async attach() {
    controller.start()
    const names = ['name', 'version', 'protocol_version', 'list_commands']
    return Promise.all(names.map(name => controller.sendCommand({name})))
  },
  async sync({size, moves}) {
    if (controller.busy) await controller.sendCommand({name: 'protocol_version'})
    const history = moves.map((point, i) => ({name: 'play', args: [i % 2 ? 'W' : 'B', point]}))
    await tracker.sync({komi: 7.5, boardsize: [size, size], history})
  },
  send: ({text}) => controller.sendCommand(Command.fromString(text)),
  analyse({text}) {
    const lines = (stream = [])
    controller.sendCommand(Command.fromString(text), ({line}) => lines.push(line)).catch(() => {})
  },
  async next() {
    while (stream.length === 0) await new Promise(resolve => setTimeout(resolve, 5))
    return stream.shift()
  },
}

async function main() {
  for await (const line of readline.createInterface({input: process.stdin})) {
    const request = JSON.parse(line)
    console.log(JSON.stringify((await actions[request.action](request)) ?? null))
  }
  await controller.stop()
}

main()
