from ngram.cli import main

main()
