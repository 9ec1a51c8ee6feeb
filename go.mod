module github.com/optplay/optplay

go 1.26
