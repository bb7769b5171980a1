#pragma once

#include "ui/session/run.h"
#include "ui/session/viewport.h"

#include <QWidget>

struct Caption;
class GridModel;
class PictureHeadings;
struct PicturePane;
class QBoxLayout;

enum class Arrangement { SideBySide, Split, Tables };

// Both results of a run and a distance, which move together.
class PictureRow : public QWidget
{
public:
    PictureRow(Viewport &viewport, QWidget *distanceTitle);

    void name(const Run &run);
    void present(const std::array<Picture, 3> &pictures);
    void showAsPhotos(const std::array<Picture, 2> &photos); // the results, unless these are empty
    void arrange(Arrangement arrangement);

    const GridModel &tableModel() const;

private:
    void showPictures();

    std::array<Caption *, 3> m_captions;
    Caption *m_splitCaption; // the second result's, while it shares the first pane
    std::array<PicturePane *, 3> m_panes;
    PictureHeadings *m_rowHeadings;
    QBoxLayout *m_layout;
    std::array<Picture, 3> m_pictures;
    std::array<Picture, 2> m_photos;
    bool m_hasPages = false;
    Arrangement m_arrangement = Arrangement::SideBySide;
};
