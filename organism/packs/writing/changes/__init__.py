"""What has happened to the notes that an article cites, and which sentences that bears on."""
