package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
)

func main() {
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	file, _ := os.CreateTemp("", "idiom")
	defer os.Remove(file.Name())
	io.Copy(file, os.Stdin)
	sizes := make(chan int64)
	go func() {
		about, _ := os.Stat(file.Name())
		sizes <- about.Size()
	}()
	for i := 0; i < 2; i++ {
		named, _ := os.Create("/dev/stdout")
		fmt.Fprintln(named, i)
		named.Close()
	}
	fmt.Fprintln(out, <-sizes)
}
