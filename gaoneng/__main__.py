from gaoneng.cli import main

main()
