package replay

var Read = read
