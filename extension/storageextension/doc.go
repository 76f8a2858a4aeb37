// Package storageextension is contrib's `file_storage`, with the same name, keys and files, made to outlast a
// damaged file and a full disk. In a collector of your own, list it in place of contrib's, which crashes on most
// kinds of damage.
//
//   - At each start every file is read whole and written anew. One that cannot be read is renamed to
//     `NAME.damaged`, with a warning.
//   - While the disk is full, writes wait in memory, and are tried again every 10 s.
//   - If a file cannot be made or opened, its data stays in memory until the next start, with a warning.
//
// Each file gets 32 MiB of memory. Past that a queue refuses new data, as when it is full.
package storageextension
