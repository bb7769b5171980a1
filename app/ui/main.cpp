#include "ui/launch.h"

int main(int argc, char **argv)
{
    return launch(argc, argv);
}
