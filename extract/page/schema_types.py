"""Branches of schema.org's type tree, each with all its subtypes, in lower case."""


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.lower().split())


ORGANIZATIONS = _names("""
    AccountingService AdultEntertainment Airline AmusementPark AnimalShelter ArchiveOrganization
    ArtGallery Attorney Audiology AutoBodyShop AutoDealer AutoPartsStore AutoRental AutoRepair
    AutoWash AutomatedTeller AutomotiveBusiness Bakery BankOrCreditUnion BarOrPub BeautySalon
    BedAndBreakfast BikeStore BookStore BowlingAlley Brewery CafeOrCoffeeShop Campground Casino
    ChildCare ClothingStore CollegeOrUniversity ComedyClub CommunityHealth ComputerStore Consortium
    ConvenienceStore Cooperative Corporation CovidTestingFacility DanceGroup DaySpa Dentist
    DepartmentStore Dermatology DiagnosticLab DietNutrition Distillery DryCleaningOrLaundry
    EducationalOrganization Electrician ElectronicsStore ElementarySchool Emergency EmergencyService
    EmploymentAgency EntertainmentBusiness ExerciseGym FastFoodRestaurant FinancialService
    FireStation Florist FoodEstablishment FundingAgency FundingScheme FurnitureStore GardenStore
    GasStation GeneralContractor Geriatric GolfCourse GovernmentOffice GovernmentOrganization
    GroceryStore Gynecologic HVACBusiness HairSalon HardwareStore HealthAndBeautyBusiness HealthClub
    HighSchool HobbyShop HomeAndConstructionBusiness HomeGoodsStore Hospital Hostel Hotel
    HousePainter IceCreamShop IndividualPhysician InsuranceAgency InternetCafe JewelryStore
    LegalService Library LibrarySystem LiquorStore LocalBusiness Locksmith LodgingBusiness
    MedicalBusiness MedicalClinic MedicalOrganization MensClothingStore MiddleSchool Midwifery
    MobilePhoneStore Motel MotorcycleDealer MotorcycleRepair MovieRentalStore MovieTheater
    MovingCompany MusicGroup MusicStore NGO NailSalon NewsMediaOrganization NightClub Notary Nursing
    Obstetric OfficeEquipmentStore Oncologic OnlineBusiness OnlineMarketplace OnlineStore
    Ophthalmology Optician Optometric Organization Otolaryngologic OutletStore PawnShop Pediatric
    PerformingGroup PetStore Pharmacy Physician PhysiciansOffice Physiotherapy PlasticSurgery
    Plumber Podiatric PoliceStation PoliticalParty PostOffice Preschool PrimaryCare
    ProfessionalService Project Psychiatric PublicHealth PublicSwimmingPool RadioStation
    RealEstateAgent RecyclingCenter ResearchOrganization ResearchProject Resort Restaurant
    RoofingContractor School SearchRescueOrganization SelfStorage ShoeStore ShoppingCenter SkiResort
    SportingGoodsStore SportsActivityLocation SportsClub SportsOrganization SportsTeam
    StadiumOrArena Store TattooParlor TelevisionStation TennisComplex TheaterGroup TireShop
    TouristInformationCenter ToyStore TravelAgency VacationRental VeterinaryCare WholesaleStore
    Winery WorkersUnion
""")
"""`Organization`, which includes `LocalBusiness`."""

HOMES_AND_ROOMS = _names("""
    Accommodation Apartment ApartmentComplex CampingPitch GatedResidenceCommunity HotelRoom House
    MeetingRoom Residence Room SingleFamilyResidence Suite
""")
"""`Accommodation` and `Residence`."""

EVENTS = _names("""
    BroadcastEvent BusinessEvent ChildrensEvent ComedyEvent ConferenceEvent CourseInstance
    DanceEvent DeliveryEvent EducationEvent Event EventSeries ExhibitionEvent Festival FoodEvent
    Hackathon LiteraryEvent MusicEvent OnDemandEvent PerformingArtsEvent PublicationEvent SaleEvent
    ScreeningEvent SocialEvent SportsEvent TheaterEvent UserBlocks UserCheckins UserComments
    UserDownloads UserInteraction UserLikes UserPageVisits UserPlays UserPlusOnes UserTweets
    VisualArtsEvent
""")
