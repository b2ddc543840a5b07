// The header of Turbo C++ and other compilers from before namespaces.
#include <iomanip>
#include <iostream>
using namespace std;
