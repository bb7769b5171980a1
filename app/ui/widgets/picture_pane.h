#pragma once

#include "ui/model/run.h"
#include "ui/model/viewport.h"

#include <QStackedLayout>
#include <QWidget>

class GridView;
class HeatMapView;
class Label;
class PictureModel;

// One of the Compare tab's three columns: a title over a heat map or a table.
class PicturePane : public QWidget
{
public:
    explicit PicturePane(Viewport &viewport);

    void present(const QString &title, const QString &subtitle, const Picture &picture,
                 const Picture &difference);
    void showTable(bool table);
    void scrollWith(const PicturePane &other);

    const PictureModel &model() const { return *m_model; }

private:
    void followSelection();

    Viewport &m_viewport;
    Label *m_title;
    Label *m_subtitle;
    HeatMapView *m_map;
    PictureModel *m_model;
    GridView *m_table;
    QStackedLayout *m_views;
    const GridView *m_leader = nullptr; // the table that this one scrolls with
};
