// What libtiff calls for JBIG, a compression of faxes. The library for it is under the GPL, so a wheel has this in its
// place, and libtiff reports such a file as one that it cannot decode. No argument is read, so none is declared.

int jbg_dec_in(void) { return -1; }
int jbg_newlen(void) { return -1; }
const char* jbg_strerror(void) { return "the Python wheel leaves out JBIG; save the file with ZIP"; }

void jbg_dec_init(void) {}
void jbg_dec_free(void) {}
unsigned long jbg_dec_getsize(void) { return 0; }
unsigned char* jbg_dec_getimage(void) { return 0; }

// We write no TIFF, but the loader wants every name.
void jbg_enc_init(void) {}
void jbg_enc_out(void) {}
void jbg_enc_free(void) {}
