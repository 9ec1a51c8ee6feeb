package pipeline

// The rows of the passes that tidy, check and print.

func basicRows() []Row {
	return nil
}
