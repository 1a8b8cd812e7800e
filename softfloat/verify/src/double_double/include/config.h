/* QD's sources include this file. The ones that are built here need nothing from it. */
