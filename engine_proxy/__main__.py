from engine_proxy.cli import main

main()
