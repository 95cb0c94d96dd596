worker: statwright run
