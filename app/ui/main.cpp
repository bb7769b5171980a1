#include "ui/shell/launch.h"

int main(int argc, char **argv)
{
    return launch(argc, argv);
}
