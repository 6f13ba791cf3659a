11, 88, 157, 309, 427, 513, 536, 640, 654, 720, 725, 736, 929, 943, 1027, 1049, 1160, 1199, 1217,
1221, 1226, 1290, 1302, 1330, 1338, 1485, 1492, 1505, 1562, 1613, 1662, 1668, 1670, 1709, 1742,
1861, 1923, 1931, 1952, 1956, 1964, 2002, 2096, 2249, 2403, 2470, 2489, 2590, 2617, 2741, 2754,
2882, 2991, 3027, 3103, 3156, 3245, 3499, 3636, 5237, 103007, 105084, 106223, 111338, 111875,
115006, 115454, 116902, 118160, 202588,
301242, 302005, 303776, 308695, 308773, 308860, 311074, 317099, 334087, 401701, 409432, 413207, 414986,
415280, 490692, 509132, 522370, 527431,
533203, 552343, 588129, 700643, 701196, 701757, 703809, 715665, 716757, 717412,
1000000248, 1000000750, 1000000926,

/* A needle with one spin lock spun itself up on the direct path. */
1000100859,

/* A needle under 300,000 times its mass was shot out by the load that the direct path left. */
906756,

/* A hand that was forced wide dragged foam through water. */
1000000094,

/* Wind pressed a needle of a tenth of a milligram into a corner, on the wide path. */
1000902946,

/* A needle under a million times its mass was rigid, in an island that was direct as a whole. */
1001202798,

/* A needle that tumbled at radians a substep gained energy on the direct path. */
7100451,

/* A rod was left sunk under a block that rested on the floor over it. */
7100197,
7800034,

/* A needle with a spin lock was put back, and the lock made a swing of its twist. */
1002204569,
