package main

import "github.com/spf13/cobra"

func rootCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "ninjas",
		Short: "A multiplayer fruit-slicing game for learning game netcode",
	}
}
