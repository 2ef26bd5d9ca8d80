@g = external global i4097
;                    ^ limit: the type i4097 exceeds the limit of 4096 bits

@g = external global <4097 x i8>
;                    ^ limit: a vector of 4097 exceeds the limit of 4096 lanes

@g = external global [281474976710657 x i8]
;                    ^ limit: the size of a type exceeds the limit of 281474976710656 bytes
