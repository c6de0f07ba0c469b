"""The kinds of stage. Each writes into its own folder, and reads only its inputs."""
