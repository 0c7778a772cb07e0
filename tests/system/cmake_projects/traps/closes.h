int second;
}
;
