/* A demo that ends as many do, by stopping the CPU. */
void main(void) {
    __asm__("di\nhalt");
}
